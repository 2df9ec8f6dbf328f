import { useState } from "react";
import { resetPasswordMutation } from "../api/accounts";
import { useMutate } from "../api/client";
import { Form } from "../ui/Form";
import { Entrance, Linked } from "./Entrance";
import { EmailField, NewPasswordField } from "./fields";
import { leaveFor } from "./session";

export function ResetPage() {
  return (
    <Linked kind="PASSWORD_RESET" remedy="Ask an admin for a new one.">
      {({ email }, secret) => <Reset email={email ?? ""} secret={secret} />}
    </Linked>
  );
}

function Reset({ email, secret }: { email: string; secret: string }) {
  const mutate = useMutate();
  const [password, setPassword] = useState("");
  async function reset() {
    await mutate(resetPasswordMutation, { secret, password });
    await leaveFor("/");
  }
  return (
    <Entrance title="Choose a new password" about="This signs you out of every other browser.">
      <Form action="Set password" onSubmit={reset}>
        <EmailField value={email} isReadOnly />
        <NewPasswordField label="New password" value={password} onChange={setPassword} autoFocus />
      </Form>
    </Entrance>
  );
}
