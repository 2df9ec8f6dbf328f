import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./theme/base.css";
import "./ui/bars.css";
import "./ui/controls.css";
import "./ui/dialog.css";
import "./ui/forms.css";
import "./ui/page.css";
import "./ui/rows.css";
import "./ui/screen.css";
import "./ui/sheet.css";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { readSession } from "./account/session";
import { IS_GUEST } from "./api/guest";
import { runShortcut } from "./commands/registry";
import { router } from "./router";
import { installPalette } from "./theme/theme";

// Asked at once, so that it overlaps the loading of the page's code.
if (!IS_GUEST) void readSession();
installPalette(document.documentElement);
document.addEventListener("keydown", runShortcut);
const container = document.getElementById("root");
if (!container) throw new Error("index.html has no #root");
createRoot(container).render(
  <StrictMode>
    <RouterProvider router={router} />
  </StrictMode>,
);
