import pytest

DUEL = (
    "tourney: 1\ncontestant: {might: 0}\nbout: {toss: {roll: d6 + might}}\nwinner: highest toss\n"
)
FILES = {
    "duel.yaml": DUEL,
    "house.yaml": "tourney: 1\nextends: duel.yaml\n",
    "fair.yaml": "tourney: 1\ncontests: {first: house.yaml}\n",
    "field.csv": "name,player,might\nAda,Pia,1\nBen,,2\nCol,,0\n",
    "field.json": '[{"name": "Ada"}, {"name": "Ben"}]',
    "club.json": '{"party": [{"called": "Ada"}, {"called": "Ben"}]}',
    "club.yaml": "character_format: Club\ncharacters: party\ncolumns: {name: called}\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A campaign's folder, which is the current one."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path
