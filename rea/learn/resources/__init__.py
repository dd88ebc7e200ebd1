"""Stage 2. What each read tool shows: the entity types, their identities, and every sighting of an entity."""
