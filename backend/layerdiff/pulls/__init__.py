"""Pull requests in the portal: reading them, their webhooks, and the bot."""
