export { parseReference } from '../explain/references';
