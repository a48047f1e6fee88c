// Starts the worker. An error here reaches the page, which tries a new one.
import start from "#glue";

start({ module_or_path: new URL("worker.wasm", location.href) }).catch(reportError);
