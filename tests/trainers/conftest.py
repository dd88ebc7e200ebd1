# Each of these files needs a trainer, and is named by a nox session that installs it.
collect_ignore = ["packages"]
