"""A saved twin and a folder of tasks that share a world: a change, a question, and one that is both."""

import json
import tomllib

import rea
from rea.model import storage
from tests.support.tracker import LABELS, RETITLE, call, task, tracker


def write_world_tasks(folder):
    """Returns the model's file, the tasks' folder, and the tasks by name. Only the world has `ops`."""
    model, tasks = folder / "model.json", folder / "tasks"
    model.write_bytes(storage.dump(tracker().model))
    world = tracker()
    ops = world.call("post_labels", call("post_labels", name="ops")["arguments"]).body["id"]
    gone = {"delete": LABELS, "where": {"name": "ops"}}
    documents = {
        "both": task(gone, call("get_labels"), call("delete_labels", id=ops), answer=ops),
        "change": RETITLE,
        "question": task([], call("get_labels"), answer="ops"),
    }
    (tasks / "worlds").mkdir(parents=True)
    (tasks / "worlds/ops.json").write_text(json.dumps(world.state()))
    for name, document in documents.items():
        shared = {"prompt": f"Do the task {name}.", "world": "worlds/ops.json"}
        (tasks / f"{name}.json").write_text(json.dumps(document | shared))
    return model, tasks, {name: rea.load_task(tasks / f"{name}.json", tracker()) for name in documents}


def harbor_task(dataset, name):
    """The folder that an export for Harbor gave the task of this name."""
    configs = {file.parent: tomllib.loads(file.read_text()) for file in dataset.glob("*/task.toml")}
    [folder] = (folder for folder, config in configs.items() if config["metadata"]["rea_task"] == name)
    return folder
