#!/usr/bin/env node
// On PATH, this makes `argocd why APP` work.
require('./whydrift.js');
