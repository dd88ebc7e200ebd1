import inspect
import json
from importlib.resources import files

import pytest
import tokenizers
import torch
import transformers
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer

import rea
from tests.support.commands import CAPTURES
from tests.support.notes import CREATE, LIST, NOTES, create, note, started
from tests.support.tracker import tracker
from tests.support.world_tasks import write_world_tasks

END = "<|im_end|>"


def small_tokenizer(twin):
    """Made here, with the chat template of Qwen3 that TRL ships."""
    bytewise = tokenizers.ByteLevelBPETokenizer()
    bytewise.train_from_iterator([json.dumps(rea.tools_for(twin, "openai"))], vocab_size=1000)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(bytewise.to_str()),
        eos_token=END,
        pad_token="<|endoftext|>",
        extra_special_tokens=["<|im_start|>"],
        chat_template=files("trl").joinpath("chat_templates/qwen3.jinja").read_text(encoding="utf-8"),
    )


def scripted_model(tokenizer, tasks, script):
    """A tiny model with random weights, whose `generate` says what `script(task)` does."""

    def turn(conversation):
        [task] = (task for task in tasks if task.prompt in conversation)
        *calls, final = script(task)
        if remaining := calls[conversation.count("<tool_response>") :]:
            call = json.dumps({"name": remaining[0].tool, "arguments": remaining[0].arguments})
            return f"<tool_call>\n{call}\n</tool_call>{END}"
        return final + END

    def generate(input_ids, **_):
        turns = [turn(text) for text in tokenizer.batch_decode(input_ids)]
        said = tokenizer(turns, padding=True, padding_side="right", return_tensors="pt").input_ids
        return torch.cat([input_ids, said], dim=1)

    sizes = {"hidden_size": 8, "intermediate_size": 8, "head_dim": 8, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    model = transformers.Qwen3ForCausalLM(
        transformers.Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads)
    )
    model.generate = generate
    return model


def reference(task):
    return [*task.reference, f"<think>\nANSWER: 999?\n</think>\n\n{task.reference_answer or 'Done.'}"]


@pytest.mark.parametrize(
    ("script", "reward", "rewards"),
    [
        (reference, "score", [1, 1, 1]),
        (lambda task: ["Done."], "progress", [0, 0, 0]),
        (lambda task: [*task.reference, "ANSWER: 999"], "score", [0, 1, 0]),
        (lambda task: [*task.reference, "ANSWER: 999"], "progress", [0.5, 1, 0]),
    ],
    ids=["reference", "idle", "wrong-answer", "partial-credit"],
)
def test_the_trainer_plays_each_task_in_turn_and_logs_its_grade(tmp_path, script, reward, rewards):
    twin, tasks = tracker(), write_world_tasks(tmp_path)[2].values()
    tokenizer = small_tokenizer(twin)
    steps = {"max_steps": 3, "logging_steps": 1, "shuffle_dataset": False, "save_strategy": "no"}
    sizes = {"per_device_train_batch_size": 2, "num_generations": 2, "max_completion_length": 2000}
    trainer = GRPOTrainer(
        model=scripted_model(tokenizer, tasks, script),
        processing_class=tokenizer,
        args=GRPOConfig(tmp_path / "out", use_cpu=True, bf16=False, report_to="none", **steps, **sizes),
        **rea.grpo_arguments(twin, tasks, reward=reward),
    )
    trainer.train()
    assert [step[f"rewards/{reward}/mean"] for step in trainer.state.log_history[:3]] == rewards
    assert twin.state() == tracker().state()


def offered(twin):
    """A rollout, and its tools' schemas as TRL finds them."""
    rollout = rea.grpo_arguments(twin, rea.generate_tasks(twin, count=1))["environment_factory"]()
    rollout.reset(task=0)
    methods = inspect.getmembers(rollout, inspect.ismethod)
    tools = (method for name, method in methods if name[0] != "_" and name != "reset")
    return rollout, {tool.__name__: get_json_schema(tool)["function"] for tool in tools}


@pytest.mark.parametrize("capture", CAPTURES[:3], ids=lambda capture: capture.parent.name)
def test_a_real_catalog_keeps_its_descriptions_arguments_and_members(capture):
    twin = rea.load(capture)
    _, schemas = offered(twin)
    assert schemas.keys() == {tool.name for tool in twin.tools}
    for tool in twin.tools:
        ours, theirs = tool.input_schema, schemas[tool.name]["parameters"]
        assert schemas[tool.name]["description"] == tool.description
        assert list(theirs["properties"]) == list(ours["properties"])
        assert set(theirs.get("required", ())) == set(ours.get("required", ()))
        for member in ours["properties"].get("body", {}).get("properties", ()):
            assert f"{member}: " in theirs["properties"]["body"]["description"]


def test_names_and_recorded_text_that_mean_something_to_python_or_trl():
    tape, text = started(), "a Returns: b Args: (choices: c)"
    tape.get("/api/reward", {"points": 3})
    for name in ("from", "from_", "self", "return"):
        tape.get(f"{NOTES}/report?{name}={text}", {"sent": name})
    create(tape, {"title": "Third"}, note(3, "Third"))
    rollout, schemas = offered(tape.twin("all"))
    assert {LIST, CREATE, "get_reward_"} < schemas.keys() and not hasattr(rollout, "get_reward")
    assert json.loads(rollout.get_reward_())["body"] == {"points": 3}
    arguments = schemas["get_notes_report"]["parameters"]["properties"]
    assert arguments.keys() == {"from__", "from_", "self_", "return_"}
    for usable, name in {"from__": "from", "from_": "from_", "self_": "self", "self": "self"}.items():
        assert json.loads(rollout.get_notes_report(**{usable: text}))["body"] == {"sent": name}
    assert rollout.get_notes(colour="red").startswith("unknown_argument: ")


def test_bad_arguments_are_named():
    with pytest.raises(rea.BadInput, match="at least one task"):
        rea.grpo_arguments(tracker(), [])
    with pytest.raises(rea.BadInput, match="not 'checks'"):
        rea.grpo_arguments(tracker(), [], reward="checks")
