import { useSession } from "../account/session";
import { useAnswer, useMutate } from "../api/client";
import {
  disableCapturesMutation,
  enableCapturesMutation,
  recordingQuery,
  serviceProblemQuery,
} from "../api/recording";
import { Switch } from "../ui/Fields";
import { Refused } from "../ui/Form";
import { Pending } from "../ui/Notice";
import { Section, Setting } from "../ui/Settings";
import { useAction } from "../ui/useAction";

/** For a project's admins, of whom only the portal's can turn it on. */
export function RecordingSettings({ project }: { project: string }) {
  const { isAdmin } = useSession();
  const mutate = useMutate();
  const { data, failed, reread } = useAnswer(recordingQuery, { project });
  const isOn = data?.project.runsCaptures ?? false;
  const problem = useAnswer(serviceProblemQuery, { project }, !isOn).data?.captureServiceProblem;
  const { run, error } = useAction(async (turnsOn: boolean) => {
    if (turnsOn) await mutate(enableCapturesMutation, { project });
    else await mutate(disableCapturesMutation, { project });
    reread();
  });
  return (
    <Section title="Captures">
      {data ? (
        <Setting
          title="Record on the server"
          detail={
            <>
              Lets every editor run any Python on the server, and with it the code of whichever
              commit they choose. A sandbox keeps it from the network and from the portal's data,
              but shares the server's kernel, so turn this on only for people you trust. Reviews
              never run code.{!isAdmin && " Only an admin of the portal can turn it on."}
              <Refused error={error ?? problem ?? undefined} />
            </>
          }
        >
          <Switch
            label="Record on the server"
            hidesLabel
            isSelected={isOn}
            isDisabled={!isOn && !isAdmin}
            onChange={run}
          />
        </Setting>
      ) : (
        <Pending activity="Reading the project" failed={failed} />
      )}
    </Section>
  );
}
