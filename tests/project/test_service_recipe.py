from fastapi.testclient import TestClient

from tests.project.pages import blocks
from tests.support import ROOT


def test_the_guides_service_answers_requests():
    (recipe,) = [block for block in blocks(ROOT / "docs/claims.md") if block.file == "service.py"]
    names = {}
    exec(recipe.text, names)
    client = TestClient(names["app"])

    request = {"documents": ["The ferry leaves at noon."], "question": "When does it leave?"}
    right = client.post("/check", json=request | {"answer": "The ferry leaves at noon."}).json()
    wrong = client.post("/check", json=request | {"answer": "The ferry leaves at noon. Lunch costs 40 euros."}).json()
    assert (right["predicted"], wrong["predicted"]) == (True, False)
    assert [claim["claim"] for claim in wrong["claims"] if claim["verdict"] != "supported"] == ["Lunch costs 40 euros."]
