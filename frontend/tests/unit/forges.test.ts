import { expect, test } from "vitest";
import { isWithin, likelyKind, parsePullNumber, parsePullUrl } from "../../src/hosts/forges";
import { distanceTo } from "../../src/ui/When";

test.each([
  [" https://github.com/a/b/pull/12/files?w=1#top ", "https://github.com/a/b", 12],
  ["https://git.example.com:8443/a/pull/pull/3.diff", "https://git.example.com:8443/a/pull", 3],
  ["https://gitlab.com/a/b/c/-/merge_requests/7/diffs", "https://gitlab.com/a/b/c", 7],
])("%s names a pull request", (text, repository, number) => {
  expect(parsePullUrl(text)).toMatchObject({ repository, number });
});

test("a pull request's URL loses its credentials", () => {
  const pasted = parsePullUrl("https://me:secret@gitlab.com/a/b/-/merge_requests/7?token=secret");
  expect(pasted?.url).toBe("https://gitlab.com/a/b/-/merge_requests/7");
});

test.each(["https://github.com/a/b", "https://github.com/a/b/pull/1x", "javascript:/a/b/pull/1"])(
  "%s names none",
  (text) => expect(parsePullUrl(text)).toBeUndefined(),
);

test.each([
  ["http://10.0.0.1:8933/team/nets/-/merge_requests/1/diffs", "GITLAB"],
  ["https://git.example.com/team/nets/merge_requests/1", "GITLAB"],
  ["https://git.example.com/team/sub/nets.git", "GITLAB"],
  ["gitlab.example.com", "GITLAB"],
  ["https://git.example.com/team/gitlab-tools/", "GITHUB"],
  ["https://git.example.com/team/nets/tree/main/src", "GITHUB"],
  ["https://git.example.com/team/nets/pull/1", "GITHUB"],
])("%s is likely on %s", (address, kind) => expect(likelyKind(address)).toBe(kind));

test.each([
  ["https://github.com/a/Nets.git", true],
  [" www.github.com/A/nets/tree/main?tab=readme ", true],
  ["https://github.com/a/nets-2", false],
  ["https://github.com:8443/a/nets", false],
])("whether %s is of a known repository", (address, isKnown) =>
  expect(isWithin(address, "https://github.com/a/Nets")).toBe(isKnown),
);

test("a number may have a forge's mark, and must fit the API", () => {
  const read = ["7", "#7", "!7", "0", "7a", "9999999999"].map(parsePullNumber);
  expect(read).toEqual([7, 7, 7, undefined, undefined, undefined]);
});

test("a moment is told by its distance, and by its date once that is long", () => {
  const now = Date.UTC(2026, 5, 15, 12);
  const told = [-0.5, -5, -59.9, -180, 7 * 1440 - 1, -90 * 1440].map((minutes) =>
    distanceTo(new Date(now + minutes * 60_000), now),
  );
  expect(told.slice(0, 5)).toEqual([
    "just now",
    "5 minutes ago",
    "60 minutes ago",
    "3 hours ago",
    "in 7 days",
  ]);
  expect(told[5]).toMatch(/^Mar 1\d, 2026$/);
});
