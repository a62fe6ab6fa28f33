"""Links that carry a rule file and a roster, and the files of the site's workers."""

import base64
import json
import zlib
from random import Random

import pytest

from tourney import limits
from tourney.web.site.worker import handle

RULES = {"name": "ours.yaml", "text": "tourney: 1\nextends: joust # Zoë's <b>\n"}
ROSTER = {"roster_name": "knights.csv", "roster": '[["name"],["=Zoë"]]'}
POSTED = (
    "share1.eNpFjsEKwjAQRH9lWQ9eSmlPhaB-iEmQ1q5aTTeQTaRF_HcbpXgbZngz80JuR0IF6FOQcm5Hh"
    "wVgSI4ku3GxmWYFtWGaInEvCu4-SYQNHL1JVUXdVmDXHQxn8jI4l8GshajPuvlWeokUTuvcg4frLUp5l"
    "uc_XQKtf49sARr36wJa-_4AFi81Ng"
)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ask(job, **sent):
    return json.loads(handle(job, 0, json.dumps(sent)))


def packed(parts):
    return "share1." + base64.urlsafe_b64encode(zlib.compress(json.dumps(parts).encode())).decode()


def test_a_link_gives_back_what_was_put_in_and_so_does_one_that_was_posted(tmp_path):
    for fragment in (ask("share", **RULES, **ROSTER, seed="7")["fragment"], POSTED):
        assert ask("open-link", value=fragment) == {
            "rules": RULES,
            "roster": {"name": "knights.csv", "text": ROSTER["roster"]},
            "view": {"fill": "", "seed": "7"},
        }
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "given"),
    [("ours.yaml", "ours-2.yaml"), ("../../.x/<b>.py", "b.yaml"), ("", "shared.yaml")],
)
def test_its_files_get_names_that_are_plain_and_free(tmp_path, name, given):
    (tmp_path / "ours.yaml").touch()
    parts = dict.fromkeys(("rules", "roster_name", "fill", "seed"), "") | {"roster": []}
    assert ask("open-link", value=packed(parts | {"name": name}))["rules"]["name"] == given


@pytest.mark.parametrize(
    "fragment",
    [
        POSTED[:-9],
        POSTED.replace("share1", "share2"),
        "share1.é",
        packed([]),
        packed({"name": 1}),
        packed("x" * 10**7),
    ],
    ids=range(6),
)
def test_a_link_that_will_not_do(fragment):
    assert "cut short, too large" in ask("open-link", value=fragment)["problems"][0]["message"]


def test_what_cannot_be_shared(tmp_path):
    noise = json.dumps([[Random(1).randbytes(limits.LINK_CHARACTERS).hex()]])
    assert "too much for a link" in ask("share", **RULES, roster=noise)["problems"][0]["message"]
    (tmp_path / "ours.yaml").write_text(RULES["text"], "utf-8")
    reply = ask("share", name="child.yaml", text="tourney: 1\nextends: ours.yaml\n")
    assert "needs ours.yaml too" in reply["problems"][0]["message"]


def test_files_go_in_and_out_whole_and_replace_nothing():
    contents = [base64.b64encode(each).decode() for each in (b"\xff\r\n", b"other")]
    names = [ask("add-file", file="a.save", upload=each)["name"] for each in contents]
    assert [ask("get-file", file=name)["data"] for name in names] == contents
    assert ask("add-file", file="yaml.py", upload="")["failed"]
    ask("remove-file", file="a.save")
    assert ask("list-files") == {"files": ["a-2.save"]}
