exec subroutine serve --port "$PORT"
