"""The GraphQL schema."""

from strawberry.schema.config import StrawberryConfig

from layerdiff.api.admission import LIMITS, Admit
from layerdiff.api.failures import Schema
from layerdiff.api.fields import (
    account,
    bots,
    capture_reviews,
    captures,
    entry,
    hosting,
    invitations,
    jobs,
    live,
    members,
    people,
    projects,
    pulls,
    reading,
    recording,
    shares,
)
from layerdiff.api.guards import guarded
from layerdiff.api.mirror import SCALARS
from layerdiff.api.validation import ValidateOnce

Query = guarded(
    "Query",
    "Everything is read from source. No model is imported or run.",
    projects.ProjectQueries,
    hosting.HostingQueries,
    reading.ReadingQueries,
    capture_reviews.CaptureReviewQueries,
    shares.ShareQueries,
    entry.EntryQueries,
    account.AccountQueries,
    people.PeopleQueries,
    members.MemberQueries,
    invitations.InvitationQueries,
    jobs.JobQueries,
    pulls.PullQueries,
    live.LiveQueries,
    bots.BotQueries,
    recording.RecordingQueries,
    captures.CaptureQueries,
)

Mutation = guarded(
    "Mutation",
    "These change the project store, and never a repository.",
    hosting.HostingMutations,
    shares.ShareMutations,
    entry.EntryMutations,
    account.AccountMutations,
    people.PeopleMutations,
    members.MemberMutations,
    invitations.InvitationMutations,
    jobs.JobMutations,
    live.LiveMutations,
    bots.BotMutations,
    recording.RecordingMutations,
    captures.CaptureMutations,
)

Subscription = guarded(
    "Subscription",
    "Over a WebSocket, with the `graphql-transport-ws` protocol.",
    jobs.JobSubscriptions,
    live.LiveSubscriptions,
)

schema = Schema(
    Query,
    Mutation,
    Subscription,
    config=StrawberryConfig(scalar_map=SCALARS),
    extensions=[Admit, *LIMITS, ValidateOnce],
)
