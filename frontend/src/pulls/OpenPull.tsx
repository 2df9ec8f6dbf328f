import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { codeOf, useAsk } from "../api/client";
import type { Source } from "../api/projects";
import { findPullQuery } from "../api/pulls";
import { AddProject } from "../home/AddProject";
import { parsePullNumber, parsePullUrl } from "../hosts/forges";
import { pullLink } from "../links";
import { TextField } from "../ui/Fields";
import { Form } from "../ui/Form";

/** A field for a pull request's URL. Within a project, its number will do. */
export function OpenPull({ source }: { source?: Source }) {
  const ask = useAsk();
  const navigate = useNavigate();
  const [text, setText] = useState("");

  async function open() {
    const pasted = parsePullUrl(text);
    // Two projects may have one repository, and the one on show is then meant.
    const own = pasted && pasted.repository === source?.url ? pasted.number : parsePullNumber(text);
    if (source && own) return navigate(pullLink(source.name, own));
    const { project, number } = (await ask(findPullQuery, { url: text })).findPullRequest;
    return navigate(pullLink(project, number));
  }

  return (
    <Form
      action="Review"
      isInline
      onSubmit={open}
      remedy={(error) =>
        codeOf(error) === "NO_MATCHING_PROJECT" &&
        parsePullUrl(text) && (
          <div>
            <AddProject pullUrl={text} />
          </div>
        )
      }
    >
      <TextField
        label={source ? "Pull request number or URL" : "Pull request URL"}
        hidesLabel
        placeholder={source ? "A number, or a pasted URL" : "Paste a pull request's URL"}
        value={text}
        onChange={setText}
        isRequired
      />
    </Form>
  );
}
