"""A twin and its tasks, in the forms that trainers and tool loops take."""
