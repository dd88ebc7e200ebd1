"""Entities that are listed under a parent, or only shown inside it, and have routes of their own."""

import json

import pytest

import rea
from tests.support.collections import TITLES, column, read, refusal
from tests.support.tape import Tape


class Board:
    """Boards 1 and 2 are read, and board 3 is not. Cards are written at `/api/cards`."""

    def __init__(self, *, embedded, read_by_id=True):
        self.tape, self.embedded, self.read_by_id = Tape(), embedded, read_by_id
        self.cards = {id: self.card(id, board) for id, board in ((11, 1), (12, 2), (13, 1), (14, 3))}
        self.tape.get("/api/boards", [{"id": id, "name": f"Board {id}"} for id in (1, 2, 3)])
        self.look(11)
        for id, board in ((15, 1), (16, 2)):
            self.cards[id] = self.card(id, board)
            self.tape.post("/api/cards", {"title": TITLES[id % 6], "boardId": board}, self.cards[id])
            self.look(id)
        for id, sent in ((15, {"title": "Sort the mail"}), (16, {"title": "Rake"}), (15, {"boardId": 2})):
            self.cards[id] = self.cards[id] | sent
            self.tape.patch(f"/api/cards/{id}", sent, self.cards[id])
            self.look(id)
        for id in (15, 16):
            del self.cards[id]
            self.tape.delete(f"/api/cards/{id}")
            self.look(11)

    @staticmethod
    def card(id, board):
        return {"id": id, "title": TITLES[id % 6], "boardId": board}

    def look(self, id):
        if self.read_by_id:
            self.tape.get(f"/api/cards/{id}", self.cards[id])
        for board in (1, 2):
            own = [card for card in self.cards.values() if card["boardId"] == board]
            item = {"id": board, "name": f"Board {board}"}
            if self.embedded == "inside":
                self.tape.get(f"/api/boards/{board}", item | {"cards": own})
            elif self.embedded == "beside":
                self.tape.get(f"/api/boards/{board}", {"item": item, "included": {"cards": own}})
            else:
                self.tape.get(f"/api/boards/{board}/cards", own)


def cards_of(twin, board, embedded):
    if not embedded:
        return read(twin, f"/api/boards/{board}/cards")
    body = read(twin, f"/api/boards/{board}")
    return body.get("included", body)["cards"]


@pytest.mark.parametrize("read_by_id", [True, False])
@pytest.mark.parametrize("embedded", ["", "inside", "beside"])
def test_a_card_is_created_changed_moved_and_deleted_away_from_its_board(embedded, read_by_id):
    twin = Board(embedded=embedded, read_by_id=read_by_id).tape.twin("all")
    made = twin.request("POST", "/api/cards", {"title": "Paint", "boardId": 2}).body
    twin.request("PATCH", "/api/cards/12", {"title": "Sand"})
    twin.request("PATCH", "/api/cards/13", {"boardId": 2})
    twin.request("DELETE", "/api/cards/11")
    assert cards_of(twin, 1, embedded) == []
    listed = {card["id"]: card["title"] for card in cards_of(twin, 2, embedded)}
    assert listed == {12: "Sand", 13: TITLES[1], made["id"]: "Paint"}
    assert {tool.name for tool in twin.tools} >= {view.tool for view in twin.model.views}


def test_the_cards_of_a_board_that_was_never_read_are_not_known():
    twin = Board(embedded="").tape.twin("all")
    assert refusal(twin, "GET", "/api/boards/3/cards") == "not_recorded"
    twin = Board(embedded="inside").tape.twin("all")
    assert twin.request("GET", "/api/boards/3").state["unknown"] == ["/cards"]


def test_an_entity_that_only_its_parent_showed_can_be_read():
    twin = Board(embedded="beside").tape.twin("all")
    assert read(twin, "/api/cards/12") == Board.card(12, 2)


def test_tasks_are_made_for_a_type_that_no_tool_reads():
    twin = Board(embedded="inside", read_by_id=False).tape.twin("all")
    offered = {tool.name for tool in twin.tools}
    tasks = rea.generate_tasks(twin, count=4, seed=0)
    assert tasks and all(
        step["tool"] in offered for task in tasks for step in json.loads(task.to_json())["reference"]
    )


def test_rows_that_are_made_under_their_parents_path_are_entities():
    tape, lines = Tape(), {1: [{"id": 7, "text": "Nails"}], 2: [{"id": 8, "text": "Glue"}]}

    def look():
        for id, own in lines.items():
            tape.get(f"/api/orders/{id}", {"id": id, "client": f"Client {id}", "lines": list(own)})

    look()
    for order, line in ((1, {"id": 9, "text": "Paint"}), (2, {"id": 10, "text": "Tape"})):
        lines[order].append(line)
        tape.post(f"/api/orders/{order}/lines", {"text": line["text"]}, line)
        look()
        lines[order].pop()
        tape.delete(f"/api/orders/{order}/lines/{line['id']}")
        look()
    twin = tape.twin("all")
    twin.request("POST", "/api/orders/2/lines", {"text": "Wire"})
    twin.request("DELETE", "/api/orders/2/lines/8")
    assert [line["text"] for line in read(twin, "/api/orders/2")["lines"]] == ["Wire"]


def test_an_entity_is_not_found_under_another_parent():
    tape, cards = Tape(), [Board.card(11, 1), Board.card(12, 2)]
    tape.get("/api/cards", cards)
    tape.get("/api/boards/1/cards/11", cards[0])
    tape.get("/api/boards/1/cards", cards[:1])
    tape.gone("/api/boards/1/cards/999")
    twin = tape.twin("all")
    assert [twin.request("GET", f"/api/boards/{id}/cards/12").status for id in (1, 2)] == [404, 200]
    assert column(twin, "/api/boards/2/cards") == [12]
