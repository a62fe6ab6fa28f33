# One stat block or several, in the layout of 2014 or 2024, as plain text or Markdown.
character_format: 5e stat blocks
extends: 5e
reads: text
contains: '(?im)^[^\w\n]{0,12}(?:<\w+>|_){0,3}(?:Armou?r Class|AC)(?:</\w+>|[\W_]){1,40}\d'
# Each block is cut from the line that names it to the line that names the next.
characters: |
  (
    /* Markup goes, but for the # of a heading. What Homebrewery sets beside a name gets a line. */
    $text := $
      ~> $replace(/\{\{[\w,:#"-]+ ([^{}\n]{0,80})\}\}/, "\nBeside: $1\n")
      ~> $replace(/\{\{[^\s{}]*|<[^<>\n]{1,200}>|\]\([^()\n]{0,300}\)|[*_|>\[\]\\`{}•]|[^\S\n]/, " ")
      ~> $replace(/[−–]/, "-")
      ~> $replace(/ · (?=\s*(?:Tiny|Small|Medium|Large|Huge|Gargantuan|CR)\b)/, "\n")
      ~> $replace(/ +/, " ")
      ~> $replace(/^[-: =]+| $/m, "")
      ~> $replace(/\n+/, "\n");
    $pieces := $split("\n" & $text, /\n(?=(?:Armou?r Class|AC)[ :.]*\s\d(?:.{0,200}\n(?!Armou?r Class|AC\b)){0,4}?.{0,80}\b(?:Hit Points?|HP|Speed|Str)(?: Max\w*)?[ :.]*\s(?:\d|Dex))/i);

    $markup := /^(?:#+ )?(?:Stat ?block$|Stat Value$|(?:Type|Alignment|Initiative|Source|Legacy|Beside)\b)/i;
    $section := /^#+ (?:(?:Character|Core|Combat|Basic|Game|Quick|Your|My) )?(?:Sheet|Stat\w*(?: ?block)?|Combat|Defen[cs]es?|Attributes|Abilities|Ability Scores|Basics|Details|Info\w*|Overview|Summary|Vitals|Skills|Saving Throws|Description|Appearance|Background|Backstory|Personality):?$/i;
    $labelled := /^(?:[\w ]{1,25}:|(?:Species|Race|Class|Level|Background|XP|Proficiency|Inspiration|Player|Challenge|CR|Str)\b|[\d+])/i;
    /* Which of the lines above an Armor Class is the name: the one above the creature's size, one
       labelled as such, the nearest heading that is not a section's, or else a bare line. */
    $last_lines := function($above, $most) {
      [$map($above, function($line, $at) {
        $at >= $count($above) - $most ? {"text": $line, "at": $at}
      })[text and $not($contains(text, $markup))]]
    };
    $naming := function($above, $first) {(
      $near := $last_lines($above, 8);
      $size := $near[$contains(text, /^(?:Size:? )?(?:Tiny|Small|Medium|Large|Huge|Gargantuan)\b(?:$|.*(?:,|\b(?:or|aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm)\b))/i)][-1];
      $over_size := $size ? $near[at < $size.at][-1];
      $over_size and $not($contains($over_size.text, $section) or $contains($over_size.text, /^[\w ]{1,25}:/)) ? $over_size.at : (
        $lines := $last_lines($above, 60);
        $heading := $lines[$contains(text, /^#/) and $not($contains(text, $section))][-1];
        $bare := [$lines[$not($contains(text, $labelled) or $contains(text, /^#/))]];
        $given := $lines[$contains(text, /^(?:Character )?Name:/i)][-1];
        $given and $given.at > ($heading.at ?? -1) ? $given.at
        : $size ? $lines[at < $size.at and $not($contains(text, $section) or $contains(text, /^[\w ]{1,25}:/) and $heading)][-1].at
        : $heading and ($first or $heading in $near or $count($bare[at > $heading.at]) < 4) ? $heading.at
        : $first and $count($bare) < 4 ? $bare[0].at
        : $bare[-1].at
      )
    )};
    $starts := $map($pieces, function($piece, $at) {(
      $above := $split($substring($piece, -2000), "\n");
      $line := $at < $count($pieces) - 1 ? $naming($above, $at = 0);
      {
        "above": $above,
        "name": $exists($line) ? $replace($above[$line], /^#+ ?| #+$|^(?:Character )?Name: ?/i, ""),
        "head": $exists($line) ? $join($filter($above, function($each, $n) { $n >= $line }), "\n") : $at = 0 ? $join($above, "\n") : ""
      }
    )});
    $contains($text, /\b(?:S ?tr|Strength)[ :]*\s(?:\d|Dex|Con)/i)
    ? $map($pieces, function($piece, $at) {
      $at > 0 ? $merge([$starts[$at - 1], {
        "block": $substring($piece, 0, $min([6000, $length($piece) - ($at < $count($pieces) - 1 ? $length($starts[$at].head) : 0)])) & "\n",
        "first": $at = 1
      }])
    })
  )

let:
  # A player's sheet may have any of its figures above the Armor Class. The name is left out.
  _sheet: $substringAfter(head & "\n", "\n") & block
  # What follows a label, up to the next one.
  _entries: |
    [$match($_sheet, /^(?:#+ )?(Skills?(?: Proficiencies)?|Proficiencies|Gear|Equipment)\b[ :.]*([\s\S]{0,600}?)(?=\n(?:#|Gear|Equipment|Skills|Saving|Damage|Condition|Vulnerabilit|Resistance|Immunit|Senses|Languages|Challenge|CR\b|Proficienc|Traits|Actions|Ability|Str\b|Armou?r Class|AC\b)|\n?\Z)/im)]
  entry: function($label) { $_entries[$contains(groups[0], $label)][0].$trim(groups[1]) }
  # The scores stand in a row under all six headings, or each after its own.
  row: |
    $match($_sheet, /\bStr\w*\s+Dex\w*\s+Con\w*\s+Int\w*\s+Wis\w*\s+Cha\w*\s+(?:Scores?\s+)?((?:\d+(?:\s?\([^()]{1,12}\)|\s?[+-]\d+){0,2}\s+){6})/i)[0]
      .groups[0].$match($, /(?<![-+\(\d])(?<!\( )\d+/).$number(match)
  labelled: |
    $row ? [] : $match($_sheet, /\b(S ?tr(?:ength)?|D ?ex(?:terity)?|C ?on(?:stitution)?|I ?nt(?:elligence)?|W ?is(?:dom)?|C ?ha(?:risma)?)[ :]*\s(\d+)\b/i)
      .{$substring($lowercase($replace(groups[0], " ", "")), 0, 3): groups[1]}
  score: |
    function($ability) {(
      $short := $substring($ability, 0, 3);
      $row ? $row[$lookup({"str": 0, "dex": 1, "con": 2, "int": 3, "wis": 4, "cha": 5}, $short)]
      : $contains($_sheet, /(?:\b(?:Str|Dex|Con|Int|Wis|Cha)(?:ength|terity|stitution|elligence|dom|risma)?\s+){3}/i)
        ? $error("its table of scores cannot be read")
      : $number($lookup($labelled, $short)[0])
    )}
  # The bonus as it is written; or from the challenge rating, or a player's levels.
  _proficiency_bonus: |
    function() {
      $match($_sheet, /\b(?:PB|Prof(?:iciency|\.)?(?: Bonus)?)(?: \(PB\))?[ :]*\s\+?(\d+)/i)[0].$number(groups[0])
      ?? $bonus_at($match(head & "\n" & block, /\b(?:Challenge(?: Rating)?|CR)\b[ :]*\s(\d+(?:\/\d)?)?/i)[0].$figure(groups[0] & ""))
      ?? $bonus_at($match($_sheet, /^(?:Character )?Level[ :]*\s(\d+)/im)[0].$number(groups[0]))
      ?? $bonus_at($sum($match($_sheet, /^Class(?:es)?\b(.*)/im)[0].$match(groups[0], /\b\d\d?\b/).$number(match)))
    }
  skills: |
    $join([$_entries[$contains(groups[0], /skill|proficiencies/i)].$replace($trim($replace(groups[1], /(?<=\d)\s*\n/, ", ")), /\s+/, " ")], ", ")
  # Its total, if the block has one. A skill that is only named has the usual bonus.
  _listed: |
    function($skill) {(
      $words := $replace($skill, "_", " ");
      $named := $contains($lowercase($skills & ""), $words);
      $elsewhere := $named or $not($contains($lowercase($_sheet), $words)) ? [] : $match($_sheet, /^\W{0,3}([a-z][a-z ]{3,16}?)(?: \(\w{3}\)| (?:Str|Dex|Con|Int|Wis|Cha))?[ :]+([+-] ?\d+)$/im)
        [$lowercase(groups[0]) = $words][0].$figure(groups[1]);
      $not($named) ? $elsewhere[0]
      : $listed_in($skills, $skill) ?? (
        $contains($skills, /\d|expert/i) or $contains($_sheet, /expertise/i) ? $error("its total cannot be read")
        : $modifier($score($lookup($ability_for, $skill))) + $_proficiency_bonus()
          ?? $error("the file does not give it")
      )
    )}
  trained: function($skill) { $_above_modifier($_listed($skill), $score($lookup($ability_for, $skill))) }
  skill: function($skill) { $_listed($skill) ?? $modifier($score($lookup($ability_for, $skill))) }
  armor: $match(block, /(\d+)(.*(?:\n[^()\n]*\))?)/)[0].groups
  _note: $trim($replace($armor[1], /\b(?:Initiative|Hit Points|HP)\b[\s\S]*/i, ""))
  _gear: $entry(/gear|equipment/i) & ""
  worn: $_note & ", " & $_gear

columns:
  name: name
  proficiency, proficiency_bonus: $_proficiency_bonus()
  # The Armor Class's own note says what is in it. Without one, the gear does.
  armor_class, ac: |
    $contains($armor[1], /^ ?(?:\+|plus)/) ? $error("it is a formula")
    : $contains($armor[1], /^ ?(?:\/|or\b|-) ?\d/) ? $error("there is more than one")
    : $_names_shield($_note) ? $less_shield($number($armor[0]), $_note)
    : $contains($_note, /[a-z]/i) and $_names_shield($_gear) ? $error("it is not clear whether it includes the shield that is listed")
    : $less_shield($number($armor[0]), $_gear)
  hit_points, hp: |
    (
      $all := $match($_sheet, /\b((?:(?:Max|Current|Temp)\w*\.? )?(?:Hit Points?|HP)(?: \(?(?:Max|Current)\w*\)?)?)[ :.]*\s(\d+)(d\d| ?[+×x] ?\w| plus| times| per\b|,\d\d\d| ?\/ ?\d+|)/i)
        .{"label": groups[0], "figure": groups[1], "after": groups[2]};
      $found := $all[$contains(label, /^Max|[ \(]Max/)][0] ?? $all[$not($contains(label, /current|temp/i)) or $contains(after, "/")][0];
      $contains($found.after & "", "/") ? $number($trim($substringAfter($found.after, "/")))
      : $contains($found.after & "", ",") ? $number($found.figure & $substring($found.after, 1))
      : $found.after ? $error("it is a formula")
      : $number($found.figure)
    )
  shield_proficient: '$shield_in($_note) or $shield_in($_gear) ? true : null'
