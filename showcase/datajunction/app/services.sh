export DATABASE_URI=postgresql+psycopg://postgres@127.0.0.1/postgres
export WRITER_DB__URI=$DATABASE_URI READER_DB__URI=$DATABASE_URI SECRET=a-dummy-secret16
. "$POSTGRES"
