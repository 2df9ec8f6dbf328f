"""Every metric of a process. A label's values come from our own code, never from a request."""

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
)

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120)

REQUESTS = Counter(
    "layerdiff_http_requests_total", "Answered requests.", ["method", "route", "status"]
)
REQUEST_SECONDS = Histogram(
    "layerdiff_http_request_seconds", "Time to answer a request.", ["route"], buckets=_SECONDS
)
CONNECTIONS = Gauge(
    "layerdiff_http_in_progress", "Requests under way, and open WebSockets.", ["kind"]
)
FIELD_SECONDS = Histogram(
    "layerdiff_graphql_field_seconds", "Time to resolve a root field.", ["field"], buckets=_SECONDS
)
GRAPHQL_ERRORS = Counter("layerdiff_graphql_errors_total", "Errors sent to clients.", ["code"])

POOL_PROCESSES = Gauge("layerdiff_pool_processes", "The size of a pool.", ["pool"])
POOL_RUNNING = Gauge("layerdiff_pool_running", "Work that a process has taken.", ["pool"])
POOL_QUEUED = Gauge("layerdiff_pool_queued", "Work that waits for a process.", ["pool"])
POOL_REFUSED = Counter("layerdiff_pool_refused_total", "Work that found the queue full.", ["pool"])
POOL_SECONDS = Histogram(
    "layerdiff_pool_work_seconds", "Time that work held a process.", ["pool"], buckets=_SECONDS
)

CACHE_LOOKUPS = Counter(
    "layerdiff_cache_lookups_total", "Look-ups in a cache in memory.", ["cache", "outcome"]
)
CACHE_BYTES = Gauge("layerdiff_cache_bytes", "What a cache in memory holds.", ["cache"])

JOBS = Gauge("layerdiff_jobs", "Jobs in the store, of all workers.", ["kind", "state"])
JOB_WAIT = Gauge("layerdiff_oldest_waiting_job_seconds", "The age of the oldest waiting job.")
JOB_SECONDS = Histogram(
    "layerdiff_job_seconds", "Jobs that this process ran.", ["kind", "outcome"], buckets=_SECONDS
)
STORE_UP = Gauge("layerdiff_store_up", "Whether the store answered this scrape.")


def exposition() -> tuple[bytes, dict[str, str]]:
    """The body of `/metrics`, and its headers."""
    return generate_latest(), {"Content-Type": CONTENT_TYPE_LATEST}
