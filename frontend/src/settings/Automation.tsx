import { useAnswer, useMutate } from "../api/client";
import type { Source } from "../api/projects";
import { type Bot, botQuery, setBotMutation } from "../api/pulls";
import { type Choice, Select, Switch } from "../ui/Fields";
import { Refused } from "../ui/Form";
import { Pending } from "../ui/Notice";
import { Section, Setting } from "../ui/Settings";
import { useAction } from "../ui/useAction";
import { useChoice } from "../ui/useChoice";
import { Ago } from "../ui/When";
import { WebhookSetting } from "./Webhook";

const FAILURES: Choice<Bot["failOn"]>[] = [
  { id: "NEVER", label: "Never" },
  { id: "CHECKPOINT", label: "When a checkpoint breaks" },
  { id: "CHANGE", label: "When a model changes" },
];

/** For a project's admins: what Layerdiff does on the forge, and how it hears from there. */
export function Automation({ source }: { source: Source }) {
  const { data, failed, reread } = useAnswer(botQuery, { project: source.name });
  return (
    <Section title="Pull requests">
      {data ? (
        <>
          <BotSettings source={source} bot={data.pullRequestBot} onChange={reread} />
          <WebhookSetting source={source} webhook={data.webhook} onChange={reread} />
        </>
      ) : (
        <Pending activity="Reading the bot's settings" failed={failed} />
      )}
    </Section>
  );
}

function BotSettings({
  source,
  bot,
  onChange,
}: {
  source: Source;
  bot: Bot;
  onChange: () => void;
}) {
  const mutate = useMutate();
  const save = (enabled: boolean, failOn?: Bot["failOn"]) =>
    mutate(setBotMutation, { project: source.name, enabled, failOn }).then(onChange);
  const { run, error: switchError } = useAction(save);
  const { error: choiceError, ...choice } = useChoice(bot.failOn, (failOn) => save(true, failOn));
  const error = switchError ?? choiceError;
  return (
    <>
      <Setting
        title="Review bot"
        detail={
          <>
            Keeps one comment and a commit status up to date on each open pull request.{" "}
            {!source.hasToken && "It needs an access token that may write both."}
            {bot.isEnabled && bot.checkedAt && (
              <>
                It last looked <Ago date={bot.checkedAt} />.
              </>
            )}
            <Refused error={error ?? ((bot.isEnabled && bot.problem) || undefined)} />
          </>
        }
      >
        <Switch
          label="Review bot"
          hidesLabel
          isSelected={bot.isEnabled}
          isDisabled={!source.hasToken && !bot.isEnabled}
          onChange={(enabled) => run(enabled)}
        />
      </Setting>
      {bot.isEnabled && (
        <Setting
          title="Fail the commit status"
          detail="A failed status blocks merging where the forge requires it to pass."
        >
          <Select label="Fail the commit status" hidesLabel options={FAILURES} {...choice} />
        </Setting>
      )}
    </>
  );
}
