-- Date the seed from 2026-12-24T07:00:00Z, so that every build of the image holds the same data.
UPDATE users SET created_on = '2026-12-24 07:00:00';
UPDATE projects SET created_on = datetime('2026-12-24 07:01', id || ' seconds');
UPDATE projects SET updated_on = created_on;
UPDATE versions SET created_on = datetime('2026-12-24 07:02', id || ' seconds');
UPDATE versions SET updated_on = created_on;
UPDATE time_entries SET created_on = datetime('2026-12-24 07:05', id || ' seconds');
UPDATE time_entries SET updated_on = created_on;
UPDATE issues SET
    start_date = '2026-12-24',
    created_on = datetime('2026-12-24 07:03', id || ' seconds'),
    updated_on = datetime('2026-12-24 07:03', id || ' seconds', (status_id > 1) || ' minutes');
UPDATE issues SET closed_on = updated_on WHERE closed_on IS NOT NULL;
