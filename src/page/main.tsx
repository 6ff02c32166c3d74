// The search page's entry.
import { render } from 'preact';
import { App } from './app.js';
import { followLinks } from './place.js';

followLinks();
render(<App />, document.body);
