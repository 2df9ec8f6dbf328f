"""The GraphQL schema."""

from strawberry.schema.config import StrawberryConfig

from layerdiff.api.admission import LIMITS, Admit
from layerdiff.api.failures import Schema
from layerdiff.api.fields import hosting, jobs, projects, reading, shares
from layerdiff.api.guards import guarded
from layerdiff.api.mirror import SCALARS

Query = guarded(
    "Query",
    "Everything is read from source. No model is imported or run.",
    projects.ProjectQueries,
    hosting.HostingQueries,
    reading.ReadingQueries,
    shares.ShareQueries,
    jobs.JobQueries,
)

Mutation = guarded(
    "Mutation",
    "These change the project store, and never a repository.",
    hosting.HostingMutations,
    shares.ShareMutations,
    jobs.JobMutations,
)

Subscription = guarded(
    "Subscription",
    "Over a WebSocket, with the `graphql-transport-ws` protocol.",
    jobs.JobSubscriptions,
)

schema = Schema(
    Query,
    Mutation,
    Subscription,
    config=StrawberryConfig(scalar_map=SCALARS),
    extensions=[Admit, *LIMITS],
)
