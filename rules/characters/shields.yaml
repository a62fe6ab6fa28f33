# Armor class is read without the shield. These work out the shield's part from a note such as
# "chain mail, shield", or from a list of gear. The formats and cells.yaml share them.
character_format: shields

let:
  total: function($numbers) { $sum($append([0], $numbers)) }
  # What a shield that is plainly listed adds, magic included.
  shield_in: |
    function($note) {
      $match($note & "", /(?:^|[,;\(&+]|\band)\s*(?:\+(\d) )?(?:(?:with|including|incl\.?|w\/) ?)?(?:an? |wooden |steel )?shield(?:,? \(?\+(\d)\)?)?\s*(?=$|[,;\)]|and\b)/i)[0]
        .(2 + $total(groups[$].$number($)))
    }
  _names_shield: function($note) { $contains($note & "", /shield|buckler|pavise|\btarge\b/i) }
  less_shield: |
    function($class, $note) {(
      $without := $match($note & "", /(\d+) (?:without|w\/o) (?:an? |the |its )?shield/i).groups[0];
      /* "17 with shield" is about another figure, and "no shield" about none. */
      $rest := $replace($note & "", /\d+ (?:with|w\/) ?[^,;\)]{0,40}|\b(?:no|without|w\/o|excl\w*\.?|not including|before|sans)\s(?:an? |the |its )?shield/i, "");
      $shield := $shield_in($rest);
      $without ? $number($without)
      : $shield and $count($match($rest, /shield/i)) = 1 ? $class - $shield
      : $_names_shield($rest) ? $error("it is not clear how much of it is a shield")
      : $class
    )}
