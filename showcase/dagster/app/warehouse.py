"""The jobs, schedules and sensors of a small data team."""

import dagster as dg


@dg.op
def work() -> None:
    """Stands for the real work."""


def job(name: str, description: str) -> dg.JobDefinition:
    return dg.GraphDefinition(name=name, node_defs=[work]).to_job(description=description)


def sensor(name: str, target: dg.JobDefinition) -> dg.SensorDefinition:
    return dg.SensorDefinition(name=name, job=target, evaluation_fn=lambda: dg.SkipReason("Nothing new."))


orders = job("load_orders", "Copy yesterday's orders into the warehouse.")
invoices = job("send_invoices", "Mail the invoices that are due.")
forecast = job("train_forecast", "Fit the demand forecast.")
cleanup = job("purge_exports", "Delete exports older than 30 days.")

definitions = dg.Definitions(
    jobs=[orders, invoices, forecast, cleanup],
    schedules=[
        dg.ScheduleDefinition(name="nightly_orders", job=orders, cron_schedule="0 2 * * *"),
        dg.ScheduleDefinition(name="monthly_invoices", job=invoices, cron_schedule="0 6 1 * *"),
        dg.ScheduleDefinition(name="weekly_forecast", job=forecast, cron_schedule="30 4 * * 1"),
        dg.ScheduleDefinition(name="daily_purge", job=cleanup, cron_schedule="15 0 * * *"),
    ],
    sensors=[
        sensor("new_order_files", orders),
        sensor("drift_alarm", forecast),
        sensor("disk_full", cleanup),
    ],
)
