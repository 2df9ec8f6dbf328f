import { getRouteApi } from "@tanstack/react-router";
import { Members } from "../account/Members";
import { mayEditAs } from "../account/roles";
import { Edition, Reading } from "../api/client";
import { hasPulls } from "../hosts/forges";
import { isUnderWay, useSource } from "../project/useSource";
import { RecordingSettings } from "../recording/RecordingSettings";
import { Automation } from "../settings/Automation";
import { Jobs } from "../settings/Jobs";
import { RemoveProject } from "../settings/RemoveProject";
import { Repository } from "../settings/Repository";
import { Shares } from "../share/Shares";
import { Pending } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { Section, Setting, SettingsPage } from "../ui/Settings";

const route = getRouteApi("/p/$project/settings");

export function ProjectSettingsPage() {
  const { project } = route.useParams();
  return (
    <Reading key={project}>
      <Screen title={`Settings of ${project}`} project={project}>
        <Sections project={project} />
      </Screen>
    </Reading>
  );
}

function Sections({ project }: { project: string }) {
  const { source, jobs, failed, jobsFailed } = useSource(project);
  if (!source) {
    return (
      <SettingsPage title="Settings">
        <Pending activity="Reading the project" failed={failed} />
      </SettingsPage>
    );
  }
  const isAdmin = source.role === "ADMIN";
  return (
    <SettingsPage
      title="Settings"
      about={!isAdmin && "Only an admin of the project can change how it is set up."}
    >
      <Repository source={source} jobs={jobs} />
      {isAdmin && hasPulls(source.forge) && (
        <Edition value={jobs?.find((job) => !isUnderWay(job))?.id}>
          <Automation source={source} />
        </Edition>
      )}
      {isAdmin && <RecordingSettings project={project} />}
      <Members project={project} />
      {mayEditAs(source.role) && <Shares project={project} />}
      <Jobs project={project} jobs={jobs} failed={jobsFailed} />
      {isAdmin && (
        <Section title="Removal">
          <Setting
            title="Remove this project"
            detail="With its captures, live graphs and share links. The repository is left alone."
          >
            <RemoveProject source={source} />
          </Setting>
        </Section>
      )}
    </SettingsPage>
  );
}
