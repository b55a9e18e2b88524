# Pasted into a test file, so it keeps all its names to itself. harness.ts says what it does.
def _make_replay(plan_path, log_path, limits):
    import copy, functools, json, os, re, signal, sys, time, types
    max_calls, max_items = limits['maxCalls'], limits['maxItems']
    with open(plan_path, encoding='utf-8') as file:
        plan = json.load(file)
    now, started, round = time.monotonic, {}, None
    log = os.open(log_path, os.O_WRONLY | os.O_APPEND)

    # The code runs with values that nobody chose, so during a round it may not reach outside its process.
    refused = re.compile(
        'os[.](re|rm|mk|ch|trunc|link|symlink|system|exec|fork|posix_spawn|spawn|kill)'
        '|shutil[.]|subprocess[.]|socket[.](connect|send|bind|get)|sqlite3[.]connect$')

    def refuse(event, args):
        if round and (refused.match(event) or event == 'open' and args[2] & (os.O_WRONLY | os.O_RDWR)):
            raise PermissionError(event + ' is refused in a replay')

    sys.addaudithook(refuse)

    def encode(whole, other):
        left = iter(range(max_items))

        def one(value):
            kind = type(value)
            if next(left, None) is None or kind in (str, list, tuple, set, dict) and len(value) > max_items:
                return other(value)
            if value is None or kind in (bool, str) or kind in (int, float) and -2 ** 53 < value < 2 ** 53:
                return value
            if kind is dict:
                return ['object', *(['pair', one(key), one(item)] for key, item in value.items())]
            if kind in (list, tuple, set):
                return [kind.__name__, *map(one, sorted(value, key=repr) if kind is set else value)]
            return other(value)

        return one(whole)

    def decode(value, others):
        if type(value) is not list:
            return value
        kind, *items = (decode(item, others) for item in value)
        kinds = {'list': list, 'set': set, 'object': dict, 'arguments': dict}
        return others[items[0]] if kind == 'other' else kinds.get(kind, tuple)(items)

    # A class that says when two of its objects are equal holds a value. The inside of any other is its own affair.
    def shown(value, depth=0):
        def other(value):
            if type(value).__eq__ is object.__eq__ or depth > 3:
                return ['other', 'object']
            if isinstance(value, dict):
                return shown(dict(value), depth + 1)
            if hasattr(value, '__dataclass_fields__') and hasattr(value, '__dict__'):
                return shown(vars(value), depth + 1)
            return ['other', re.sub("0x[0-9a-f]+|id='[0-9]+'", '', repr(value)[:max_items])]

        return encode(value, other)

    def failure(error):
        return ['error', type(error).__name__, str(error)[:200]]

    def fresh(fixture):
        try:
            is_the_runners = re.match('_?pytest|unittest', type(fixture).__module__)
            return fixture if is_the_runners else copy.deepcopy(fixture)
        except Exception:
            return fixture

    class Late(BaseException):
        pass

    def give_up(*_):
        raise Late()

    def slot_of(site, counts):
        counts[site] = counts.get(site, 0) + 1
        return '%s#%s' % (site, counts[site])

    def notes(site):
        return round and round.counts.get(site, 0) < max_calls

    def play(test, index, body, given):
        nonlocal round
        seen, passed = {}, {}
        try:
            round = types.SimpleNamespace(given=given, seen=seen, passed=passed, counts={})
            signal.setitimer(signal.ITIMER_REAL, limits['maxRoundMs' if type(index) is int else 'maxMsAsWritten'] / 1000)
            try:
                body()
            except (Late, KeyboardInterrupt):
                raise
            except BaseException as error:
                seen['end'] = failure(error)
            seen.update((slot + ' after', shown(args)) for slot, args in passed.items())
            os.write(log, (json.dumps([test, index, seen]) + '\n').encode())
        except (Late, Exception):
            # A round that is too slow, or whose values cannot be shown, is left out on this side and so on all.
            pass
        finally:
            round = None
            signal.setitimer(signal.ITIMER_REAL, 0)

    def test(site):
        def decorate(function):
            @functools.wraps(function)
            def replayed(*args, **fixtures):
                signal.signal(signal.SIGALRM, give_up)
                test = slot_of(site, started)
                rounds, deadline = plan['rounds'].get(test, []), now() + plan['seconds']
                body = lambda: function(*args, **{name: fresh(one) for name, one in fixtures.items()})
                play(test, 'first', body, {})
                for index, given in enumerate(rounds):
                    if now() < deadline:
                        play(test, index, body, given)
                if rounds:
                    play(test, 'last', body, {})

            return replayed

        return decorate

    def call(site, function):
        def run(*args, **named):
            slot, others, seen = slot_of(site, round.counts), [], round.seen
            args = {**dict(enumerate(args)), **named}
            _, *written = encode(args, lambda other: ['other', others.append(other) or len(others) - 1])
            if not plan['seconds']:
                seen[slot + ' given'] = ['arguments', *written]
            args = round.passed[slot] = decode(round.given[slot], others) if slot in round.given else args
            named = {key: one for key, one in args.items() if type(key) is str}
            try:
                result = function(*(one for key, one in args.items() if key not in named), **named)
            except Exception as error:
                seen[slot] = failure(error)
                raise
            seen[slot] = shown(result)
            return result

        return run if notes(site) else function

    def see(site, *operands):
        if notes(site):
            round.seen[slot_of(site, round.counts)] = shown(list(operands))

    return types.SimpleNamespace(test=test, call=call, see=see)
