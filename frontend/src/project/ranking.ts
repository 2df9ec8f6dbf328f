/** The order in which a project's models are listed before anything is searched for. */

import { groupBy } from "../collections";

interface Found {
  target: string;
  name: string;
  span: { file: string; line: number; endLine: number };
}

export interface Listed {
  target: string;
  title: string;
  /** Its file. */
  detail: string;
  isFactory: boolean;
}

const TEST_FILE = /(^|\/)(tests?|testing)\/|(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;

const linesOf = ({ span }: Found) => span.endLine - span.line + 1;

/**
 * Whole models are long and helper layers short, so files go by their longest class, and tests
 * last. Factories come in a later answer, so they follow the classes of their file and move none.
 */
export function rankModels(classes: Found[], factories: Found[]): Listed[] {
  const list = (found: Found[], isFactory: boolean) =>
    found.map(({ target, name, span }) => ({
      target,
      title: isFactory ? `${name}()` : name,
      detail: span.file,
      isFactory,
    }));
  const longestFirst = classes.toSorted((one, other) => linesOf(other) - linesOf(one));
  const files = groupBy(
    [...list(longestFirst, false), ...list(factories, true)],
    ({ detail }) => detail,
  );
  return [...files]
    .sort(([one], [other]) => +TEST_FILE.test(one) - +TEST_FILE.test(other))
    .flatMap(([, models]) => models);
}
