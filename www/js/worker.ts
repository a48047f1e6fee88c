// Starts the worker. An error here reaches the page, which tries a new one.
import { start } from "./program";

start("worker", location.href).catch(reportError);
