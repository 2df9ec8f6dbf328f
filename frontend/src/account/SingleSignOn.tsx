import { startSingleSignOnMutation } from "../api/accounts";
import { useMutate } from "../api/client";
import { BusyButton, Refused } from "../ui/Form";
import { useAction } from "../ui/useAction";
import { useSession } from "./session";

interface Props {
  returnTo: string;
  /** The secret of an invitation to take up. */
  invitation?: string;
}

export function useSingleSignOn({ returnTo, invitation }: Props) {
  const mutate = useMutate();
  return useAction(async () => {
    const started = await mutate(startSingleSignOnMutation, { returnTo, invitation });
    location.assign(started.startSingleSignOn);
  });
}

/** Goes above a form with a password. Nothing, if the portal has no provider. */
export function SingleSignOn(props: Props) {
  const { singleSignOn } = useSession();
  const { run, isPending, error } = useSingleSignOn(props);
  if (!singleSignOn) return null;
  return (
    <>
      <BusyButton isPending={isPending} onPress={() => run()}>
        <span className="clipped">Continue with {singleSignOn}</span>
      </BusyButton>
      <Refused error={error} />
      <p className="entrance-or">or</p>
    </>
  );
}
