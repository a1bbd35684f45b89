import { CameraOutlined, UploadOutlined } from '@ant-design/icons';
import { Button, type ButtonProps } from 'antd';
import { type ChangeEvent, useRef } from 'react';
import type { FileLimits } from '../../../api/types';
import { useDevice } from '../../../ui/useDevice';

interface Props extends Omit<ButtonProps, 'onClick'> {
  limits: FileLimits;
  onChoose: (files: File[]) => void;
}

/** A button that asks for files and, on a phone, a second that opens the camera. */
export function FileChooser({ limits, onChoose, ...button }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const camera = useRef<HTMLInputElement>(null);
  const isMobile = useDevice() === 'mobile';

  function take({ target }: ChangeEvent<HTMLInputElement>) {
    onChoose([...(target.files ?? [])]);
    // Or choosing the same file again would be no change.
    target.value = '';
  }

  return (
    <>
      <Button
        icon={<UploadOutlined aria-hidden />}
        onClick={() => picker.current?.click()}
        {...button}
      />
      <input
        ref={picker}
        type="file"
        style={{ display: 'none' }}
        multiple={limits.most > 1}
        accept={limits.extensions.map((extension) => `.${extension}`).join(',')}
        onChange={take}
      />
      {isMobile && (
        <>
          <Button
            icon={<CameraOutlined aria-hidden />}
            disabled={button.disabled}
            onClick={() => camera.current?.click()}
          >
            拍照
          </Button>
          <input
            ref={camera}
            type="file"
            style={{ display: 'none' }}
            accept="image/jpeg,image/png"
            capture="environment"
            onChange={take}
          />
        </>
      )}
    </>
  );
}
