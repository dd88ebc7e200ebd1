-- Date the products as the recordings show them, so that every build of the image holds the same data.
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:51.728942', date_updated = '2026-12-25 11:47:51.736397' WHERE id = 1;
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:51.831498', date_updated = '2026-12-25 11:47:51.838780' WHERE id = 2;
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:51.932361', date_updated = '2026-12-25 11:47:51.935503' WHERE id = 3;
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:52.032517', date_updated = '2026-12-25 11:47:52.035776' WHERE id = 4;
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:52.124138', date_updated = '2026-12-25 11:47:52.127245' WHERE id = 5;
UPDATE catalogue_product SET date_created = '2026-12-25 11:47:52.220481', date_updated = '2026-12-25 11:47:52.227801' WHERE id = 6;
