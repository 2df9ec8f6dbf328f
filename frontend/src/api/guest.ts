/** A share link's page is always loaded whole, and links to no other page, so this holds for its life. */
export const GUEST_TOKEN = /^\/s\/([^/]+)/.exec(globalThis.location?.pathname ?? "")?.[1];

export const IS_GUEST = GUEST_TOKEN !== undefined;
