"""A small real model on llama.cpp, which .ci/release serves."""

import json
import os

import pytest

pytestmark = [
    pytest.mark.external,
    pytest.mark.release,
    pytest.mark.real_model,
    pytest.mark.skipif("ARENA_TEST_LLM_URL" not in os.environ, reason="needs a llama.cpp server"),
]


def test_a_real_model_plays_with_memory_and_talk(arena):
    url = os.environ["ARENA_TEST_LLM_URL"]
    spec = f"llm:model=model.gguf,base_url={url},temperature=0,timeout=600,memory=on"
    # Calls are slow on two cores, so the game is a short one. Seated last, the model hears others.
    rules = "--game", "open-science", "--set", "players=5", "--set", "target=1", "--set", "talk=on"
    game = arena.json("match", *["heuristic"] * 4, spec, *rules, "--seed", 44)
    assert game["forfeit"] is None
    calls = arena.sql("SELECT request, reply FROM call ORDER BY created")
    questions = [json.loads(request)["messages"][0]["content"] for request, _ in calls]
    answers = [json.loads(json.loads(reply)["text"]) for _, reply in calls]
    assert len(answers) > 1
    assert all(list(each) == ["reason", "move", "say", "note"] for each in answers)
    assert any("[Note to self: " in note for note in game["notes"].values())
    assert any(each["seat"] == 4 for each in game["messages"])
    for words in "Your last note to yourself", "You said: ", "Your partner in Seat":
        assert words in questions[-1]
