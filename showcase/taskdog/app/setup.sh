# Nothing to do: Taskdog makes its database at the first start.
