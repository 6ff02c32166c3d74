import { expect, test } from 'vitest';
import { matchNames } from '../../src/search/paths/fuzzy.js';

const FILES = [
  'Makefile',
  'docs/user-controller.md',
  'docs/安装指南.md',
  'docs/cafe\u0301-menu.md',
  'drivers/net/main.c',
  'drivers/usb/main.c',
  'src/$.ts',
  'src/HTTPServer.ts',
  'src/UserController.ts',
  'src/UserControllerFactory.ts',
  'src/page_alloc.c',
  'src/page_alloc.h',
  'src/user/index.ts',
  'test/UserController.test.ts',
].map((path) => ({ path, size: 1, mtimeMs: 0 }));

const names = (query: string) => matchNames(FILES, query).map(({ file }) => file.path);

test.each([
  ['UserController.ts', 'src/UserController.ts'],
  ['controller user', 'src/UserController.ts'],
  ['user_controller', 'src/UserController.ts'],
  ['usercontroller', 'src/UserController.ts'],
  ['usr ctrl', 'src/UserController.ts'],
  ['usrctrl', 'src/UserController.ts'],
  ['ucf', 'src/UserControllerFactory.ts'],
  ['UserContorller', 'src/UserController.ts'],
  ['usercontroler', 'src/UserController.ts'],
  ['user controller test', 'test/UserController.test.ts'],
  ['user controller md', 'docs/user-controller.md'],
  ['http-server', 'src/HTTPServer.ts'],
  ['pageAlloc.h', 'src/page_alloc.h'],
  ['pgae_alloc.c', 'src/page_alloc.c'],
  ['main usb', 'drivers/usb/main.c'],
  ['usb\\main.c', 'drivers/usb/main.c'],
  ['user index', 'src/user/index.ts'],
  ['makefiel', 'Makefile'],
  ['指南 安装', 'docs/安装指南.md'],
  ['café', 'docs/cafe\u0301-menu.md'],
  ['$', 'src/$.ts'],
])('%s finds %s first', (query, path) => {
  expect(names(query)[0]).toBe(path);
});

test('every word must fit, with one typo at most', () => {
  expect(names('user zebra')).toEqual([]);
  expect(names('pgae alolc')).toEqual([]);
});

test('a folder name lists its files', () => {
  expect(names('drivers')).toEqual(['drivers/net/main.c', 'drivers/usb/main.c']);
});

test('an overlong query is refused', () => {
  expect(() => names('a'.repeat(301))).toThrow(/300 characters/);
});
