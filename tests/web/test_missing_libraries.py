import sys

from companion.storage.records import parse_header
from vision import libraries


def test_the_camera_page_names_a_missing_library_and_its_cure(referee, host, monkeypatch):
    table = referee.new_game(parse_header({"game": "ufo-farmer", "players": ["red", "blue"]}))
    page = f"/games/{table.id}/camera/choose"
    assert "onnxruntime" not in host.get(page).text
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(libraries, "lacking", libraries.lacking.__wrapped__)
    assert all(words in host.get(page).text for words in ("onnxruntime is not", "Python 3.13"))
