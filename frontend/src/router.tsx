import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
} from "@tanstack/react-router";
import { Gate } from "./account/Gate";
import { parseSearch, readSearch, stringifySearch } from "./address";
import type { Origin } from "./links";
import { CrashPage, MissingPage } from "./pages/ErrorPages";
import { HomePage } from "./pages/HomePage";
import { HostsPage } from "./pages/HostsPage";
import { ProjectPage } from "./pages/ProjectPage";
import { PastedPullPage, PullPage } from "./pages/PullPage";

const root = createRootRoute({ validateSearch: readSearch, component: Gate });
const getParentRoute = () => root;

export const router = createRouter({
  routeTree: root.addChildren([
    createRoute({ getParentRoute, path: "/", component: HomePage }),
    createRoute({ getParentRoute, path: "/p/$project", component: ProjectPage }),
    createRoute({
      getParentRoute,
      path: "/p/$project/graph",
      component: lazyRouteComponent(() => import("./pages/ModelPage"), "ModelPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/p/$project/live/$id",
      component: lazyRouteComponent(() => import("./pages/LivePage"), "LivePage"),
    }),
    createRoute({
      getParentRoute,
      path: "/p/$project/captures",
      component: lazyRouteComponent(() => import("./pages/CapturesPage"), "CapturesPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/p/$project/capture/$id",
      component: lazyRouteComponent(() => import("./pages/CapturePage"), "CapturePage"),
    }),
    createRoute({
      getParentRoute,
      path: "/p/$project/compare-captures/$before/$after",
      component: lazyRouteComponent(() => import("./pages/ComparisonPage"), "ComparisonPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/p/$project/settings",
      component: lazyRouteComponent(
        () => import("./pages/ProjectSettingsPage"),
        "ProjectSettingsPage",
      ),
    }),
    createRoute({ getParentRoute, path: "/p/$project/pull/$number", component: PullPage }),
    createRoute({ getParentRoute, path: "/pull", component: PastedPullPage }),
    createRoute({ getParentRoute, path: "/admin/hosts", component: HostsPage }),
    // The range is the rest of the path, since a branch's name may hold slashes.
    createRoute({
      getParentRoute,
      path: "/p/$project/review/$",
      component: lazyRouteComponent(() => import("./pages/ReviewPage"), "ReviewPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/s/$token",
      component: lazyRouteComponent(() => import("./pages/SharedPage"), "SharedPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/explorer",
      loader: async () => (await import("./explorer/requests")).readSchema(),
      component: lazyRouteComponent(() => import("./pages/ExplorerPage"), "ExplorerPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/sign-in",
      component: lazyRouteComponent(() => import("./account/SignInPage"), "SignInPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/set-up",
      component: lazyRouteComponent(() => import("./account/SetUpPage"), "SetUpPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/invitation",
      component: lazyRouteComponent(() => import("./account/InvitationPage"), "InvitationPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/reset-password",
      component: lazyRouteComponent(() => import("./account/ResetPage"), "ResetPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/account",
      component: lazyRouteComponent(() => import("./account/AccountPage"), "AccountPage"),
    }),
    createRoute({
      getParentRoute,
      path: "/admin/people",
      component: lazyRouteComponent(() => import("./account/PeoplePage"), "PeoplePage"),
    }),
  ]),
  parseSearch,
  stringifySearch,
  notFoundMode: "root",
  defaultNotFoundComponent: () => <MissingPage />,
  defaultErrorComponent: CrashPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
  interface HistoryState {
    /** The model's page, live graph or capture that a review was opened from, and returns to. */
    origin?: Origin;
  }
}
