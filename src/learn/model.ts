// All of the course that needs the comparison model. It is loaded apart, so that the first screen does not wait for it.
export { judgeChoice } from './judge/choice.ts';
export { runLoop } from './judge/loop.ts';
export { judgeRule } from './judge/rule.ts';
export { judgeYamlRule } from './judge/yaml-rule.ts';
export { sceneOf } from './scene.ts';
