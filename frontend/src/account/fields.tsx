/** Fields with the names and hints by which a password manager knows them. */

import type { ComponentProps } from "react";
import { TextField } from "../ui/Fields";

type Props = Partial<ComponentProps<typeof TextField>>;

const MIN_PASSWORD_LENGTH = 12;

export function NameField(props: Props) {
  return (
    <TextField label="Name" name="name" autoComplete="name" maxLength={100} isRequired {...props} />
  );
}

export function EmailField(props: Props) {
  return (
    <TextField
      label="E-mail"
      name="email"
      type="email"
      autoComplete="username"
      isRequired
      {...props}
    />
  );
}

export function PasswordField(props: Props) {
  return (
    <TextField
      label="Password"
      name="password"
      type="password"
      autoComplete="current-password"
      isRequired
      {...props}
    />
  );
}

export function NewPasswordField(props: Props) {
  return (
    <PasswordField
      name="new-password"
      autoComplete="new-password"
      minLength={MIN_PASSWORD_LENGTH}
      hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}
      {...props}
    />
  );
}
