"""The sources of the browser extension. `npm run build` bundles them into `alloyd/bundles`."""
