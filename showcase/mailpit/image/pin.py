"""Give the seeded messages the ids and times of `pinned.json`, so that every build holds the same data."""

import json
import re
import sqlite3
import sys
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path

with sqlite3.connect(sys.argv[1]) as database:
    seeded = database.execute(
        "SELECT ID, MessageID, CAST(Email AS TEXT) FROM mailbox JOIN mailbox_data USING (ID)"
        " ORDER BY mailbox.rowid"
    ).fetchall()
    pinned = json.loads(Path("pinned.json").read_bytes())
    for (old_id, old_message_id, email), message in zip(seeded, pinned, strict=True):
        created = datetime.fromisoformat(message["Created"])
        email = email.replace(old_message_id, message["MessageID"])
        email = re.sub(r"(?m)^Date: [^\r\n]*", f"Date: {format_datetime(created)}", email)
        values = message | {"old": old_id, "Created": round(created.timestamp() * 1000), "Email": email}
        for statement in (
            "UPDATE mailbox SET ID = :ID, MessageID = :MessageID, Created = :Created, Read = :Read",
            "UPDATE mailbox_data SET ID = :ID, Email = :Email",
            "UPDATE message_tags SET ID = :ID",
        ):
            database.execute(f"{statement} WHERE ID = :old", values)
