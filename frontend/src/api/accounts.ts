/** Signing in, accounts, invitations and members. */

import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql";

export const sessionQuery = graphql(`
  query Session {
    session {
      requiresSignIn needsSetUp singleSignOn isAdmin isReadOnly
      account { name email hasPassword hasSingleSignOn }
    }
  }
`);
export type Session = ResultOf<typeof sessionQuery>["session"];

export const accountLinkQuery = graphql(`
  query AccountLink($secret: String!) {
    accountLink(secret: $secret) { kind email hasAccount author makesAdmin project role }
  }
`);
export type AccountLink = ResultOf<typeof accountLinkQuery>["accountLink"];

export const setUpMutation = graphql(`
  mutation SetUp($secret: String!, $email: String!, $name: String!, $password: String!) {
    setUp(secret: $secret, email: $email, name: $name, password: $password) { email }
  }
`);

export const signInMutation = graphql(`
  mutation SignIn($email: String!, $password: String!) {
    signIn(email: $email, password: $password) { email }
  }
`);

export const startSingleSignOnMutation = graphql(`
  mutation StartSingleSignOn($returnTo: String!, $invitation: String) {
    startSingleSignOn(returnTo: $returnTo, invitation: $invitation)
  }
`);

export const signOutMutation = graphql(`
  mutation SignOut { signOut }
`);

export const joinMutation = graphql(`
  mutation Join($secret: String!, $name: String!, $password: String!) {
    join(secret: $secret, name: $name, password: $password) { email }
  }
`);

export const acceptInvitationMutation = graphql(`
  mutation AcceptInvitation($secret: String!) { acceptInvitation(secret: $secret) { email } }
`);

export const resetPasswordMutation = graphql(`
  mutation ResetPassword($secret: String!, $password: String!) {
    resetPassword(secret: $secret, password: $password) { email }
  }
`);

export const changePasswordMutation = graphql(`
  mutation ChangePassword($current: String!, $password: String!) {
    changePassword(current: $current, password: $password) { email }
  }
`);

export const renameAccountMutation = graphql(`
  mutation RenameAccount($name: String!) { renameAccount(name: $name) { name } }
`);

export const apiTokensQuery = graphql(`
  query ApiTokens { apiTokens { id name isReadOnly expiresAt usedAt } }
`);
export type ApiToken = ResultOf<typeof apiTokensQuery>["apiTokens"][number];

export const createApiTokenMutation = graphql(`
  mutation CreateApiToken($name: String!, $days: Int, $isReadOnly: Boolean!) {
    createApiToken(name: $name, days: $days, isReadOnly: $isReadOnly) { secret }
  }
`);

export const revokeApiTokenMutation = graphql(`
  mutation RevokeApiToken($id: String!) { revokeApiToken(id: $id) }
`);

export const peopleQuery = graphql(`
  query People {
    people { name email isAdmin isDisabled hasPassword invitedBy signedInAt }
    invitations { id email author makesAdmin project role expiresAt }
  }
`);
export type Person = ResultOf<typeof peopleQuery>["people"][number];
export type Invitation = ResultOf<typeof peopleQuery>["invitations"][number];

export const inviteMutation = graphql(`
  mutation Invite($email: String!, $isAdmin: Boolean!) {
    invite(email: $email, isAdmin: $isAdmin) { url }
  }
`);

export const revokeInvitationMutation = graphql(`
  mutation RevokeInvitation($id: String!) { revokeInvitation(id: $id) }
`);

export const setAdminMutation = graphql(`
  mutation SetAdmin($email: String!, $isAdmin: Boolean!) {
    setAdmin(email: $email, isAdmin: $isAdmin) { email }
  }
`);

export const disablePersonMutation = graphql(`
  mutation DisablePerson($email: String!) { disablePerson(email: $email) { email } }
`);

export const enablePersonMutation = graphql(`
  mutation EnablePerson($email: String!) { enablePerson(email: $email) { email } }
`);

export const removePersonMutation = graphql(`
  mutation RemovePerson($email: String!) { removePerson(email: $email) }
`);

export const createPasswordResetMutation = graphql(`
  mutation CreatePasswordReset($email: String!) { createPasswordReset(email: $email) }
`);

export const membersQuery = graphql(`
  query Members($project: String!) {
    project(name: $project) { role }
    members(project: $project) { name email role isDisabled invitedBy }
  }
`);
export type Member = ResultOf<typeof membersQuery>["members"][number];

export const projectInvitationsQuery = graphql(`
  query ProjectInvitations($project: String!) {
    projectInvitations(project: $project) { id email author makesAdmin project role expiresAt }
  }
`);

export const setMemberMutation = graphql(`
  mutation SetMember($project: String!, $email: String!, $role: Role!) {
    setMember(project: $project, email: $email, role: $role) { email }
  }
`);

export const removeMemberMutation = graphql(`
  mutation RemoveMember($project: String!, $email: String!) {
    removeMember(project: $project, email: $email)
  }
`);

export const inviteToProjectMutation = graphql(`
  mutation InviteToProject($project: String!, $email: String!, $role: Role!) {
    inviteToProject(project: $project, email: $email, role: $role) { url }
  }
`);

export const revokeProjectInvitationMutation = graphql(`
  mutation RevokeProjectInvitation($project: String!, $id: String!) {
    revokeProjectInvitation(project: $project, id: $id)
  }
`);
