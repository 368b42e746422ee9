import { createConnection } from 'vscode-languageserver/node';
import { Server } from './server';

new Server(createConnection()).listen();
