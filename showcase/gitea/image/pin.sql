-- Date the seed from 2026-12-24T07:00:00Z, so that every build of the image holds the same data.
UPDATE user SET created_unix = 1798095600, updated_unix = 1798095600;
UPDATE repository SET created_unix = 1798095600 + id, updated_unix = 1798095600 + id;
UPDATE comment SET created_unix = 1798095700 + id, updated_unix = 1798095700 + id;
UPDATE issue SET
    created_unix = 1798095620 + id,
    updated_unix = coalesce(
        (SELECT max(created_unix) FROM comment WHERE issue_id = issue.id AND type = 0), 1798095620 + id
    ),
    closed_unix = (1798095620 + id) * is_closed;
UPDATE milestone SET
    created_unix = 1798095610 + id,
    updated_unix = coalesce((SELECT max(created_unix) FROM issue WHERE milestone_id = milestone.id), 1798095610 + id);
