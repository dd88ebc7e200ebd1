"""Give the seed fixed ids and times, so that every build of the image holds the same data.

`ids.json` lists each table's ids in the order in which `seed.steps` creates its rows.
"""

import json
import sqlite3
import sys
from datetime import datetime, timedelta
from pathlib import Path

database = sqlite3.connect(sys.argv[1])
tables = json.loads(Path("ids.json").read_text())
moment = datetime(2026, 12, 24, 7)

for table, ids in tables.items():
    rows = database.execute(f"SELECT id FROM {table} ORDER BY rowid").fetchall()
    for (drawn,), fixed in zip(rows, ids, strict=True):
        moment += timedelta(seconds=1, microseconds=37_013)
        times = str(moment), str(moment + timedelta(microseconds=81))
        database.execute(f"UPDATE {table} SET created = ?, updated = ? WHERE id = ?", (*times, drawn))
        # Other rows name the id too, in foreign keys and inside JSON.
        for other in tables:
            for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", (other,)).fetchall():
                database.execute(
                    f'UPDATE {other} SET "{column}" = replace("{column}", :drawn, :fixed)'
                    f' WHERE instr("{column}", :drawn)',
                    {"drawn": drawn, "fixed": fixed},
                )

database.commit()
database.close()
