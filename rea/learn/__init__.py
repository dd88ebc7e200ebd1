"""From records to a model: manifest, state and views, write plans, gate."""
