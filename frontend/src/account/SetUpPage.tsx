import { useState } from "react";
import { setUpMutation } from "../api/accounts";
import { useMutate } from "../api/client";
import { Form } from "../ui/Form";
import { Entrance, Linked } from "./Entrance";
import { EmailField, NameField, NewPasswordField } from "./fields";
import { leaveFor, useSession } from "./session";

export function SetUpPage() {
  const remedy = useSession().needsSetUp
    ? "Start the server again for a new one."
    : "This portal is already set up.";
  return (
    <Linked kind="SET_UP" remedy={remedy}>
      {(_, secret) => <SetUp secret={secret} />}
    </Linked>
  );
}

function SetUp({ secret }: { secret: string }) {
  const mutate = useMutate();
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  async function setUp() {
    await mutate(setUpMutation, { secret, name, email, password });
    await leaveFor("/");
  }
  return (
    <Entrance title="Set up this portal" about="You will be its first admin, and invite the rest.">
      <Form action="Create admin" onSubmit={setUp}>
        <NameField value={name} onChange={setName} autoFocus />
        <EmailField value={email} onChange={setEmail} />
        <NewPasswordField value={password} onChange={setPassword} />
      </Form>
    </Entrance>
  );
}
