-- Date the bills as the recordings show them, so that every build of the image holds the same data.
UPDATE bill SET creation_date = '2026-12-25';
