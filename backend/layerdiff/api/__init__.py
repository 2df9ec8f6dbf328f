"""The portal: GraphQL over the engine, and the built Canvas."""
